"""From a ticket to the hosts and jobs whose logs should be read."""
