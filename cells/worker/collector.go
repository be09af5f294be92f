package worker

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// PaceCollector lets garbage grow with what the collector has to scan, and not with the whole heap, for the rest of the
// process's life. Columns hold no pointers and cost it nothing, so Go's own pace would double a large table's memory for
// no gain. Memory that is used again soon is also quicker than fresh pages.
func PaceCollector() {
	const roomy, shareOfHeap, shareOfLimit = 96 << 20, 20, 16 // a collection takes about as long as filling 16 MB
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(samples)
	live, scanned := max(samples[0].Value.Uint64(), 4<<20), samples[1].Value.Uint64()
	spare := uint64(debug.SetMemoryLimit(-1)) / shareOfLimit // garbage must not cost a cell its place under a small cap
	garbage := max(min(3*live, roomy, spare), live/shareOfHeap, min(8*scanned, live))
	debug.SetGCPercent(int(100 * garbage / live))
	runtime.AddCleanup(new([32]byte), func(struct{}) { PaceCollector() }, struct{}{}) // after the next collection
}
