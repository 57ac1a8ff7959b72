(label) @name @function
