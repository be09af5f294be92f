package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/windownotebook/window-notebook/cells/duck"
)

// versions is the text of --version. The native engine is part of this module, and shares its version.
func versions() string {
	own := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		own = info.Main.Version
	}
	return fmt.Sprintf("notebook %s %s/%s\nNative Go engine %[1]s, built with %[4]s\nDuckDB %s",
		own, runtime.GOOS, runtime.GOARCH, runtime.Version(), duck.Version())
}
