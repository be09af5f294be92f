package cells

import (
	"container/list"

	"github.com/windownotebook/window-notebook/engine/table"
)

// cache keeps the items used most recently, within bounds. The newest is kept whatever its size.
// A table counts once, however many items hold it.
type cache[K comparable, V any] struct {
	maxItems, maxBytes int
	together           int // so many of the newest are kept, if they are used together

	order  list.List // of cached, least recently used first
	items  map[K]*list.Element
	tables map[*table.Table]sharedTable
	bytes  int
}

type cached[K comparable, V any] struct {
	key    K
	value  V
	bytes  int // beside its tables
	tables []*table.Table
}

type sharedTable struct{ bytes, holders int }

func (c *cache[K, V]) get(key K) (value V, found bool) {
	element, found := c.items[key]
	if !found {
		return value, false
	}
	c.order.MoveToBack(element)
	return element.Value.(*cached[K, V]).value, true
}

func (c *cache[K, V]) put(key K, value V, bytes int, tables ...*table.Table) {
	if c.items == nil {
		c.items, c.tables = map[K]*list.Element{}, map[*table.Table]sharedTable{}
	}
	c.remove(key)
	c.items[key] = c.order.PushBack(&cached[K, V]{key, value, bytes, tables})
	c.bytes += bytes
	for _, t := range tables {
		bytes += c.hold(t, 1)
	}
	// Items that add little to a large newest one stay: dropping them would free next to nothing.
	c.trim(max(1, c.together), max(c.maxBytes, bytes+c.maxBytes/16))
}

// hold changes how many items hold a table, and gives its size.
func (c *cache[K, V]) hold(t *table.Table, change int) (bytes int) {
	shared, known := c.tables[t]
	if !known {
		shared.bytes = bytesOf(t)
		c.bytes += shared.bytes
	}
	if shared.holders += change; shared.holders > 0 {
		c.tables[t] = shared
	} else {
		delete(c.tables, t)
		c.bytes -= shared.bytes
	}
	return shared.bytes
}

func (c *cache[K, V]) remove(key K) {
	element, found := c.items[key]
	if !found {
		return
	}
	item := c.order.Remove(element).(*cached[K, V])
	delete(c.items, key)
	c.bytes -= item.bytes
	for _, t := range item.tables {
		c.hold(t, -1)
	}
}

// makeRoom frees what putting key would, so that it is not held while the new value is made.
func (c *cache[K, V]) makeRoom(key K) {
	c.remove(key)
	c.trim(max(0, c.together-1), c.maxBytes)
}

func (c *cache[K, V]) trim(keep, maxBytes int) {
	for len(c.items) > keep && (len(c.items) > c.maxItems || c.bytes > maxBytes) {
		c.remove(c.order.Front().Value.(*cached[K, V]).key)
	}
}

// bytesOf estimates the memory that a table holds.
func bytesOf(t *table.Table) int {
	if t == nil {
		return 0
	}
	return bytesOfColumns(t.Columns...)
}

func bytesOfColumns(columns ...*table.Column) (bytes int) {
	for _, column := range columns {
		switch bytes += 8 * column.Len(); column.Type().Layout() {
		case table.TextLayout:
			for _, text := range column.Text().Dict {
				bytes += 16 + len(text)
			}
		case table.ListLayout:
			bytes += bytesOfColumns(column.Lists().Items)
		case table.StructLayout:
			bytes += bytesOfColumns(column.Fields()...)
		default:
		}
	}
	return bytes
}
