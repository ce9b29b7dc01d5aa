"""How memory and the installation are doing: statistics, token costs and `doctor`."""
