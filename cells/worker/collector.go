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
	const roomy, shareOfHeap = 96 << 20, 20 // a collection takes about as long as filling 16 MB
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(samples)
	live, scanned := max(samples[0].Value.Uint64(), 4<<20), samples[1].Value.Uint64()
	garbage := max(min(3*live, roomy), live/shareOfHeap, min(8*scanned, live))
	debug.SetGCPercent(int(100 * garbage / live))
	runtime.AddCleanup(new([32]byte), func(struct{}) { PaceCollector() }, struct{}{}) // after the next collection
}
