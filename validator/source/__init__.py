"""Models of C++ and Python source. Only a draft that is code imports their readers."""
