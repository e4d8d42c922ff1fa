"""A collection's stories. They are brought up to date when somebody asks for them."""
