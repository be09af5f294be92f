package sparkfn

import "math"

var exp, log, log10, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh = math.Exp, math.Log, math.Log10, math.Sin, math.Cos, math.Tan, math.Asin, math.Acos, math.Atan, math.Sinh, math.Cosh, math.Tanh
var pow, atan2, hypot = math.Pow, math.Atan2, math.Hypot
