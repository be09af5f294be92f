package fn

func windowFuncs() []*Func { return nil }
