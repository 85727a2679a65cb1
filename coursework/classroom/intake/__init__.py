"""From a learning platform's download to one notebook for each student."""
