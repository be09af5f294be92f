package cells

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/cells/download"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// The bounds of a sample.
const (
	samplePartitions = 3
	MaxSampleRows    = 100_000
)

// Sample describes some whole partitions of a cluster's table. Their rows are Response.File, as Parquet.
type Sample struct {
	Of         string      `json:"of"`    // the cluster's table
	Table      string      `json:"table"` // the name by which Query reads the rows
	Query      string      `json:"query"` // in Spark's dialect
	Keys       []string    `json:"keys"`
	Partitions []Partition `json:"partitions"`
}

// Partition is the rows that have some values of the keys.
type Partition struct {
	Values []*string `json:"values"` // nil is NULL
	Rows   int       `json:"rows"`

	condition string // that picks them
}

// sample takes two jobs: one sizes the partitions, so that none is fetched in part, and one fetches them.
func (r *run) sample(found report, index int) (Response, error) {
	switch n := len(found.outcomes); {
	case index < n && found.outcomes[index].remote != nil:
	case n > 0 && found.outcomes[n-1].lead != nil:
		return Response{}, found.outcomes[n-1].lead
	default:
		return Response{}, noSample("This result does not come from a table of the cluster.")
	}
	s, err := planSample(found.outcomes[index].remote.SQL)
	if err != nil {
		return Response{}, err
	}
	partitions, err := r.choosePartitions(s)
	if err != nil {
		return Response{}, err
	}
	conditions, total := make([]string, len(partitions)), 0
	for i, p := range partitions {
		conditions[i], total = p.condition, total+p.Rows
	}
	rows, err := r.spark.Query(r.ctx, fmt.Sprintf("SELECT * FROM %s WHERE %s LIMIT %d", s.table.quoted(), strings.Join(conditions, " OR "), total+1))
	if err != nil {
		return Response{}, err
	}
	if rows.Len() != total {
		return Response{}, noSample("The partitions had %s when they were chosen, and another number when they were fetched.", phrase.Count(total, "row")).
			Hintf("Either the table is changing, or a key is random or of a type that cannot be written as text.")
	}
	file, err := download.Parquet(rows)
	return Response{File: file, Sample: &Sample{s.table.String(), s.local, s.query, s.keys, partitions}}, err
}

// choosePartitions takes the first that fit, by their keys, among those that the query's WHERE leaves a row of.
// Partitions of one row come last, since they show least.
func (r *run) choosePartitions(s sampling) (chosen []Partition, err error) {
	var keyed, names, texts []string
	for i, key := range s.keys {
		name := "k" + strconv.Itoa(i)
		keyed, names = append(keyed, "("+key+") AS "+name), append(names, name)
		texts = append(texts, fmt.Sprintf("CAST(%s AS STRING) AS text%d, typeof(%[1]s) AS type%[2]d", name, i))
	}
	wanted := "true"
	if s.filter != "" {
		wanted = s.filter
	}
	sizes, err := r.spark.Query(r.ctx, fmt.Sprintf(
		"SELECT count(*) AS n, %s FROM (SELECT %s, (%s) AS wanted FROM %s) GROUP BY %s HAVING bool_or(wanted) ORDER BY greatest(n, %d), n = 1, %[5]s LIMIT %[7]d",
		strings.Join(texts, ", "), strings.Join(keyed, ", "), wanted, s.table.quoted(), strings.Join(names, ", "), MaxSampleRows, samplePartitions))
	if err != nil {
		return nil, err
	}
	room := MaxSampleRows
	for _, row := range allText(sizes) {
		p, err := s.partition(row)
		if err != nil {
			return nil, err
		}
		if len(chosen) == 0 && p.Rows > room {
			return nil, noSample("Even the smallest partition by %s has %s, and a sample holds at most %s.",
				phrase.Code(strings.Join(s.keys, ", ")), phrase.Count(p.Rows, "row"), phrase.Count(MaxSampleRows, "row")).Hintf("Add a key to PARTITION BY.")
		}
		if p.Rows <= room {
			chosen, room = append(chosen, p), room-p.Rows
		}
	}
	if len(chosen) == 0 {
		return nil, noSample("The query reads no row of %s, so there is no partition to bring home.", phrase.Code(s.table.String()))
	}
	return chosen, nil
}

// partition reads a size, followed by each key's value and type.
func (s sampling) partition(row []*string) (p Partition, err error) {
	p.Rows, _ = strconv.Atoi(*row[0]) // it is a count
	tests := make([]string, len(s.keys))
	for i, key := range s.keys {
		value, sparkType := row[1+2*i], *row[2+2*i]
		if strings.Contains(sparkType, "<") {
			return p, noSample("The key %s is a %s, and partitions are picked by plain values.", phrase.Code(key), phrase.Code(sparkType)).Hintf("Partition by its parts.")
		}
		if tests[i] = "(" + key + ") IS NULL"; value != nil {
			tests[i] = fmt.Sprintf("(%s) = CAST(%s AS %s)", key, syntax.Spark.Text(*value), sparkType)
		}
		p.Values = append(p.Values, value)
	}
	p.condition = strings.Join(tests, " AND ")
	return p, nil
}
