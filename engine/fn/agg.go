package fn

func aggregates() []*Func { return nil }
