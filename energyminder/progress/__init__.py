"""How the study is going: the first page of operators and analysts."""
