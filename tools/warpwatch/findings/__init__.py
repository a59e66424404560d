"""Each family's questions, answers and figures."""
