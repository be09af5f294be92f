package worker

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"

	"github.com/windownotebook/window-notebook/cells"
)

// Parent and child exchange frames: a length as a varint, then that many bytes.
// The parent sends a request as JSON, or an empty frame to stop the running cell.
// The child sends an empty frame once it is ready. It answers each request with the response as JSON
// but without its values, then a frame with its file, then a frame of values for each table, since JSON would take seconds on a million rows.
// An empty frame comes before values that are to be unpacked.

const pipeBuffer = 64 << 10

var errGarbled = errors.New("the worker's reply is garbled")

func writeFrame(w io.Writer, payload []byte) error {
	if _, err := w.Write(binary.AppendUvarint(nil, uint64(len(payload)))); err != nil || len(payload) == 0 {
		return err
	}
	_, err := w.Write(payload)
	return err
}

func readFrame(r *bufio.Reader, limit uint64) ([]byte, error) {
	length, err := binary.ReadUvarint(r)
	if err != nil {
		return nil, err
	}
	if length > limit {
		return nil, errGarbled
	}
	payload := make([]byte, length)
	_, err = io.ReadFull(r, payload)
	return payload, err
}

func writeRequest(w io.Writer, request cells.Request) error {
	payload, err := json.Marshal(request)
	if err != nil {
		return err
	}
	return writeFrame(w, payload)
}

// encodeResponse gives the frames of a response. It leaves the response as it is, since the runner may keep it.
func encodeResponse(response cells.Response) ([][]byte, error) {
	frames := [][]byte{nil, response.File}
	response.Results = append([]cells.Result{}, response.Results...)
	for _, side := range tablesOf(response) {
		output, rows := **side, *(*side).Rows
		if rows.Packed == nil {
			frames = append(frames, nil, cells.Pack(rows.Values))
		} else {
			frames = append(frames, rows.Packed)
		}
		rows.Values, output.Rows, *side = nil, &rows, &output
	}
	var err error
	frames[0], err = json.Marshal(response)
	return frames, err
}

func readResponse(r *bufio.Reader, frameLimit uint64) (cells.Response, error) {
	var response cells.Response
	frame, err := readFrame(r, frameLimit)
	if err != nil {
		return response, err
	}
	if err := json.Unmarshal(frame, &response); err != nil {
		return response, err
	}
	if frame, err = readFrame(r, frameLimit); err != nil {
		return response, err
	} else if len(frame) > 0 {
		response.File = frame
	}
	for _, side := range tablesOf(response) {
		if err := readRows(r, frameLimit, (*side).Rows); err != nil {
			return response, err
		}
	}
	return response, nil
}

func readRows(r *bufio.Reader, frameLimit uint64, rows *cells.Rows) (err error) {
	if rows.Packed, err = readFrame(r, frameLimit); err != nil {
		return err
	}
	if len(rows.Packed) > 0 {
		return rows.Packed.Each(len(rows.Columns), func([]*string) bool { return true })
	}
	frame, err := readFrame(r, frameLimit)
	if rows.Packed = nil; err == nil {
		rows.Values, err = cells.Packed(frame).Unpack(len(rows.Columns))
	}
	return err
}

// tablesOf points to each output that has rows, in the order in which their frames travel.
func tablesOf(response cells.Response) []**cells.Output {
	var sides []**cells.Output
	for i := range response.Results {
		for _, side := range []**cells.Output{&response.Results[i].Native, &response.Results[i].DuckDB, &response.Results[i].Spark} {
			if *side != nil && (*side).Rows != nil {
				sides = append(sides, side)
			}
		}
	}
	return sides
}
