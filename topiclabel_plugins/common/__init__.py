"""What every stage needs: array operations, argument checks, limits and progress."""
