package sparkfn

import _ "embed" // for sparkFunctions

// sparkFunctions names all of Spark's functions, one a line, so that a missing one is told from a misspelt one.
//
//go:embed spark_functions.txt
var sparkFunctions string
