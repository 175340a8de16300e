"""What each topic-model library knows, in one host-neutral form."""
