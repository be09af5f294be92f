package room

import (
	"fmt"
	"strings"

	"github.com/skip2/go-qrcode"
)

// quietZone is the margin that the standard asks for, in modules.
const quietZone = 4

// QR is a QR code: rows of modules, true where dark.
type QR [][]bool

// QR is the join link as a QR code.
func (d *Door) QR() (QR, error) {
	code, err := qrcode.New(d.JoinURL(), qrcode.Medium)
	if err != nil {
		return nil, err
	}
	code.DisableBorder = true
	return code.Bitmap(), nil
}

func (q QR) dark(x, y int) bool { return min(x, y) >= 0 && max(x, y) < len(q) && q[y][x] }

// Terminal draws two rows of modules to a line, in a black and a white that no theme changes.
func (q QR) Terminal() string {
	const blackOnWhite, reset = "\x1b[38;5;16;48;5;231m", "\x1b[0m"
	blocks := map[[2]bool]string{{false, false}: " ", {true, false}: "▀", {false, true}: "▄", {true, true}: "█"}
	var text strings.Builder
	for y := -quietZone; y < len(q)+quietZone; y += 2 {
		text.WriteString(blackOnWhite)
		for x := -quietZone; x < len(q)+quietZone; x++ {
			text.WriteString(blocks[[2]bool{q.dark(x, y), q.dark(x, y+1)}])
		}
		text.WriteString(reset + "\n")
	}
	return text.String()
}

// SVG draws the code at any size.
func (q QR) SVG() []byte {
	side := len(q) + 2*quietZone
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %[1]d" shape-rendering="crispEdges">`+
		`<rect width="100%%" height="100%%" fill="#fff"/><path d="`, side)
	for y, row := range q {
		for x, dark := range row {
			if dark {
				svg = fmt.Appendf(svg, "M%d %dh1v1h-1z", x+quietZone, y+quietZone)
			}
		}
	}
	return append(svg, `"/></svg>`...)
}
