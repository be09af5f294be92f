package sparkfn

import (
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // so that zones do not depend on the machine's having them

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

// javaZones are the short names that Java knows, where they are not also the tz database's.
var javaZones = map[string]string{
	"PST": "America/Los_Angeles", "CST": "America/Chicago", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo", "CTT": "Asia/Shanghai",
	"EST": "-05:00", "MST": "-07:00", "HST": "-10:00", "Z": "UTC",
}

var fixedOffset = regexp.MustCompile(`^(?:GMT|UTC)?([-+])(0?\d|1[0-7])(?::([0-5]\d))?$`)

// zoneNamed gives nil for a name that it does not know.
func zoneNamed(name string) *time.Location {
	if long, ok := javaZones[name]; ok {
		name = long
	}
	if match := fixedOffset.FindStringSubmatch(name); match != nil {
		hours, _ := strconv.Atoi(match[1] + match[2])
		minutes, _ := strconv.Atoi(match[1] + match[3])
		return time.FixedZone(name, hours*3600+minutes*60)
	}
	if name == "" || name == "Local" || name[0] < 'A' || name[0] > 'Z' || strings.Contains(name, ".") {
		return nil
	}
	zone, _ := time.LoadLocation(name)
	return zone
}

func offsetAt(zone *time.Location, micros int64) int64 {
	_, seconds := time.UnixMicro(micros).In(zone).Zone()
	return int64(seconds) * time.Second.Microseconds()
}

// toUTC reads a zone's clock. As in Java, a time that the clock skips or repeats has the offset from before the change.
func toUTC(zone *time.Location, clock int64) int64 {
	before, after := offsetAt(zone, clock-table.MicrosPerDay), offsetAt(zone, clock+table.MicrosPerDay)
	if offsetAt(zone, clock-before) != before && offsetAt(zone, clock-after) == after {
		return clock - after
	}
	return clock - before
}

func shiftZone(c *Call) Value {
	name, result := c.Name, timestamp.OrNull(anyNullable(c.Args...))
	return c.kernel(result, name, func(rows int, args []*table.Column) (*table.Column, error) {
		zones := map[string]*time.Location{}
		return eachRow(timestamp, func(args []*table.Column, row int) (int64, bool, error) {
			at, wanted := args[0].Ints()[row], args[1].String(row)
			if zones[wanted] == nil {
				zones[wanted] = zoneNamed(wanted)
			}
			switch zone := zones[wanted]; {
			case zone == nil:
				return 0, false, diag.Unsupportedf(diag.Span{}, "the time zone %q; write a name such as Europe/Paris, or an offset such as +05:30", wanted)
			case name == "to_utc_timestamp":
				return toUTC(zone, at), true, nil
			default:
				return at + offsetAt(zone, at), true, nil
			}
		})(rows, args)
	}, "!time zones", c.Args...)
}
