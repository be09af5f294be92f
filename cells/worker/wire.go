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
		frames = append(frames, encodeValues(rows.Values))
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
		if frame, err = readFrame(r, frameLimit); err != nil {
			return response, err
		}
		if (*side).Values, err = decodeValues(frame, len((*side).Columns)); err != nil {
			return response, err
		}
	}
	return response, nil
}

// tablesOf points to each output that has rows, in the order in which their frames travel.
func tablesOf(response cells.Response) []**cells.Output {
	var sides []**cells.Output
	for i := range response.Results {
		for _, side := range []**cells.Output{&response.Results[i].Native, &response.Results[i].DuckDB} {
			if *side != nil && (*side).Rows != nil {
				sides = append(sides, side)
			}
		}
	}
	return sides
}

// encodeValues writes each value as a varint, 0 for NULL and else its length plus one, followed by its bytes.
func encodeValues(rows [][]*string) []byte {
	estimate := 0
	for _, row := range rows {
		for _, value := range row {
			if estimate++; value != nil {
				estimate += len(*value)
			}
		}
	}
	frame := binary.AppendUvarint(make([]byte, 0, estimate+estimate/64+binary.MaxVarintLen64), uint64(len(rows)))
	for _, row := range rows {
		for _, value := range row {
			if value == nil {
				frame = append(frame, 0)
			} else {
				frame = append(binary.AppendUvarint(frame, uint64(len(*value))+1), *value...)
			}
		}
	}
	return frame
}

func decodeValues(frame []byte, width int) ([][]*string, error) {
	count, at := binary.Uvarint(frame)
	if at <= 0 || count > uint64(len(frame)/max(width, 1)) {
		return nil, errGarbled
	}
	text := string(frame) // every value is a slice of this one allocation
	values, pointers := make([]string, int(count)*width), make([]*string, int(count)*width)
	for i := range values {
		tag, size := binary.Uvarint(frame[at:])
		if at += size; size <= 0 || tag > uint64(len(frame)-at)+1 {
			return nil, errGarbled
		}
		if tag > 0 {
			end := at + int(tag) - 1
			values[i], pointers[i], at = text[at:end], &values[i], end
		}
	}
	rows := make([][]*string, count)
	for i := range rows {
		rows[i] = pointers[i*width : (i+1)*width : (i+1)*width]
	}
	return rows, nil
}
