"""What users ask for. Each task is a short recipe over the stages."""
