"""Works out what each kind of path or specifier must say after files have moved."""
