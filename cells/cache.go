package cells

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/table"
)

// cache keeps the items used most recently, within bounds. The newest is kept whatever its size.
type cache[K comparable, V any] struct {
	maxItems, maxBytes int
	together           int            // so many of the newest are kept, if they are used together
	items              []cached[K, V] // least recently used first
}

type cached[K comparable, V any] struct {
	key   K
	value V
	bytes int
}

func (c *cache[K, V]) get(key K) (value V, found bool) {
	at := slices.IndexFunc(c.items, func(item cached[K, V]) bool { return item.key == key })
	if at < 0 {
		return value, false
	}
	item := c.items[at]
	c.items = append(slices.Delete(c.items, at, at+1), item)
	return item.value, true
}

func (c *cache[K, V]) put(key K, value V, bytes int) {
	c.makeRoom(key)
	c.items = append(c.items, cached[K, V]{key, value, bytes})
	c.trim(max(1, c.together))
}

// makeRoom frees what putting key would, so that it is not held while the new value is made.
func (c *cache[K, V]) makeRoom(key K) {
	c.items = slices.DeleteFunc(c.items, func(item cached[K, V]) bool { return item.key == key })
	c.trim(max(0, c.together-1))
}

func (c *cache[K, V]) trim(keep int) {
	total := 0
	for _, item := range c.items {
		total += item.bytes
	}
	for len(c.items) > keep && (len(c.items) > c.maxItems || total > c.maxBytes) {
		total -= c.items[0].bytes
		c.items = slices.Delete(c.items, 0, 1)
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
