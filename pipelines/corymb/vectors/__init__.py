"""Terms to vectors of unit length."""
