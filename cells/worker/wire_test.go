package worker

import (
	"bufio"
	"bytes"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
)

func sampleResponse(height, width int, seed uint64) cells.Response {
	random := rand.New(rand.NewPCG(seed, 0))
	choices := []*string{nil, new(""), new("1500"), new("表\x00\xff\n"), new(strings.Repeat("long", 32))}
	output := func() *cells.Output {
		rows := &cells.Rows{Columns: make([]string, width), Values: make([][]*string, height), RowCount: height}
		for i := range rows.Values {
			for range width {
				rows.Values[i] = append(rows.Values[i], choices[random.IntN(len(choices))])
			}
		}
		return &cells.Output{Engine: "an engine", Rows: rows}
	}
	return cells.Response{Results: []cells.Result{{Verdict: cells.Same, Native: output(), DuckDB: output(), Warnings: []cells.Warning{}}}}
}

func TestResponseCrossesThePipeUnchanged(t *testing.T) {
	for seed := range uint64(50) {
		build := func() cells.Response {
			response := sampleResponse(int(seed%7), int(seed%4)+1, seed)
			if rows := response.Results[0].Native.Rows; seed%2 == 0 {
				rows.Packed, rows.Values = cells.Pack(rows.Values), nil
			}
			response.Results = append(response.Results, cells.Failure(cells.Both, "invalid", "No.").Results...)
			return response
		}
		sent := build()
		frames, err := encodeResponse(sent)
		if err != nil {
			t.Fatal(err)
		}
		var pipe bytes.Buffer
		for _, frame := range frames {
			if err := writeFrame(&pipe, frame); err != nil {
				t.Fatal(err)
			}
		}
		got, err := readResponse(bufio.NewReader(&pipe), megabyte)
		if err != nil || !reflect.DeepEqual(got, build()) {
			t.Fatalf("seed %d: got %+v, %v", seed, got, err)
		}
		if !reflect.DeepEqual(sent, build()) {
			t.Fatalf("seed %d: encoding changed the response", seed)
		}
	}
}

func FuzzDecodeValues(f *testing.F) {
	f.Add([]byte(cells.Pack(sampleResponse(3, 2, 1).Results[0].Native.Values)), uint8(2))
	f.Add([]byte{1, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1}, uint8(1))
	f.Fuzz(func(t *testing.T, frame []byte, width uint8) {
		rows, err := cells.Packed(frame).Unpack(int(width))
		if err != nil || width == 0 {
			return
		}
		if again, err := cells.Pack(rows).Unpack(int(width)); err != nil || !reflect.DeepEqual(again, rows) {
			t.Errorf("%v became %v, %v", rows, again, err)
		}
	})
}
