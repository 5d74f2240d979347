"""Small modules that a web export puts in place of libraries, under the libraries' names."""
