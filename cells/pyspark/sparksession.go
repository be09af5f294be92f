package pyspark

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/spark"
)

// sparkSession is the SparkSession.
type sparkSession struct {
	sql string // that spark.sql is reading, for the places of errors
}

var (
	sessionType = &py.Type{Name: "SparkSession", Module: "pyspark.sql.session", Lacks: "*"}
	builderType = &py.Type{Name: "Builder", Module: "pyspark.sql.session", Lacks: "remote create"}
	contextType = &py.Type{Name: "SparkContext", Module: "pyspark.core.context", Lacks: "*"}
	confType    = &py.Type{Name: "SparkConf", Module: "pyspark.conf", Lacks: "*"}
	runtimeType = &py.Type{Name: "RuntimeConfig", Module: "pyspark.sql.conf", Lacks: "getAll isModifiable"}
	catalogType = &py.Type{Name: "Catalog", Module: "pyspark.sql.catalog", Lacks: "*"}
	udfsType    = &py.Type{Name: "UDFRegistration", Module: "pyspark.sql.udf", Lacks: "*"}

	storageLevelType = &py.Type{Name: "StorageLevel", Module: "pyspark.storagelevel", Lacks: "*"}
)

func (*sparkSession) Type() *py.Type { return sessionType }

func (*sparkSession) Attr(_ *py.Interp, name string) (py.Value, bool) {
	if name == "version" {
		return version, true
	}
	if name == "read" {
		return &frameReader{format: "parquet", options: map[string]string{}}, true
	}
	class, ok := map[string]*py.Type{"conf": runtimeType, "catalog": catalogType, "udf": udfsType, "sparkContext": contextType}[name]
	return object{class}, ok
}

func (s *sparkSession) Enter(*py.Interp) py.Value         { return s }
func (*sparkSession) Exit(*py.Interp, *py.Exception) bool { return false }

func nothing[T any](*Session, T, []py.Value) py.Value { return nil }

func setter(key string) func(*Session, object, []py.Value) py.Value {
	return func(s *Session, self object, a []py.Value) py.Value {
		s.set(key, a[0])
		return self
	}
}

func defineSparkSession() {
	active := py.Def("getActiveSession()", func(in *py.Interp, _ []py.Value) py.Value { return session(in).spark })
	sessionType.Attrs = map[string]py.Value{"builder": object{builderType}, "getActiveSession": active, "active": active}
	contextType.Attrs = map[string]py.Value{"version": version, "defaultParallelism": 1}
	storageLevelType.Attrs = map[string]py.Value{}
	for _, level := range strings.Fields("NONE DISK_ONLY DISK_ONLY_2 MEMORY_ONLY MEMORY_ONLY_2 MEMORY_AND_DISK MEMORY_AND_DISK_2 MEMORY_AND_DISK_DESER OFF_HEAP") {
		storageLevelType.Attrs[level] = object{storageLevelType}
	}
	sessionType.New = py.Def("SparkSession(sparkContext)", func(in *py.Interp, _ []py.Value) py.Value { return session(in).spark })
	contextType.New = py.Def("SparkContext(master=None, appName=None, *, conf=None)", func(*py.Interp, []py.Value) py.Value { return object{contextType} })
	contextType.Attrs["getOrCreate"] = py.Def("getOrCreate(conf=None)", func(*py.Interp, []py.Value) py.Value { return object{contextType} })
	confType.New = py.Def("SparkConf(loadDefaults=True)", func(*py.Interp, []py.Value) py.Value { return object{confType} })
	set := func(s *Session, self object, a []py.Value) py.Value {
		s.set(text("key", a[0]), a[1])
		return self
	}
	methods[object]{"setAppName(value)": setter("spark.app.name"), "setMaster(value)": setter("spark.master"), "set(key, value)": set}.addTo(confType)
	methods[object]{
		"appName(name)": setter("spark.app.name"), "master(master)": setter("spark.master"),
		"enableHiveSupport()": func(_ *Session, self object, _ []py.Value) py.Value { return self },
		"getOrCreate()":       func(s *Session, _ object, _ []py.Value) py.Value { return s.spark },
		"config(key=None, value=None, conf=None, *, map=None)": func(s *Session, self object, a []py.Value) py.Value {
			if a[0] != nil {
				set(s, self, a)
			}
			if a[3] != nil {
				for key, v := range dictOf("map", a[3]).All() {
					s.set(text("key", key), v)
				}
			}
			return self
		},
	}.addTo(builderType)
	methods[object]{
		"set(key, value)": func(s *Session, _ object, a []py.Value) py.Value {
			s.setWhileRunning(text("key", a[0]), a[1])
			return nil
		},
		"get(key, default=...)": (*Session).setting,
		"unset(key)": func(s *Session, _ object, a []py.Value) py.Value {
			delete(s.conf, text("key", a[0]))
			s.env.Session.Legacy = s.conf[ansiKey] == "false"
			return nil
		},
	}.addTo(runtimeType)
	methods[object]{"setLogLevel(logLevel)": nothing[object], "setCheckpointDir(dirName)": nothing[object], "stop()": nothing[object]}.addTo(contextType)
	methods[object]{"register(name, f, returnType=None)": (*Session).register}.addTo(udfsType)
	methods[*sparkSession]{
		"stop()": nothing[*sparkSession],
		"createDataFrame(data, schema=None, samplingRatio=None, verifySchema=True)": (*Session).createDataFrame,
		"range(start, end=None, step=1, numPartitions=None)": func(s *Session, _ *sparkSession, a []py.Value) py.Value {
			start, end := pick[py.Value](a[1] == nil, 0, a[0]), pick(a[1] == nil, a[0], a[1])
			bounds := query.Map([]py.Value{start, end, a[2]}, func(v py.Value) int { return py.ToInt(py.Whole(v, "trunc")) })
			if bounds[2] == 0 {
				s.fail(spark.IllegalArgument.Errorf("", "requirement failed: step (0) cannot be 0"))
			}
			return &dataFrame{frame: s.env.Range(bounds[0], bounds[1], bounds[2])}
		},
		"table(tableName)":                   (*Session).table,
		"sql(sqlQuery, args=None, **kwargs)": (*Session).sql,
	}.addTo(sessionType)
}

func (s *Session) table(_ *sparkSession, a []py.Value) py.Value {
	return &dataFrame{frame: s.tableOrGlobal(a[0])}
}

var assignment = regexp.MustCompile(`^([A-Za-z_]\w*)\s*=[^=]`)

func (s *Session) createDataFrame(_ *sparkSession, a []py.Value) py.Value {
	if py.TypeOf(a[0]) == dataFrameType {
		value.Raise(value.TypeError.Errorf("INVALID_TYPE", "Argument `data` should not be a DataFrame."))
	}
	if r, ok := a[0].(*rdd); ok {
		return s.fromRDD(r, a[1])
	}
	fields, columns := value.Create(s.in, s.in.Collect(a[0]), a[1], s.in.Truth(a[3]))
	// Queries call the rows after the variable that the statement assigns.
	name, statement := "data", s.in.Statement()
	if match := assignment.FindStringSubmatch(statement.Span.Text(statement.Source.Text)); match != nil {
		name = match[1]
	}
	return &dataFrame{frame: s.env.Data(name, fields, columns)}
}

const (
	ansiKey  = "spark.sql.ansi.enabled"
	eagerKey = "spark.sql.repl.eagerEval.enabled"
	zoneKey  = "spark.sql.session.timeZone"
)

// fixedSettings change values in Spark, and have only their default here.
var fixedSettings = map[string]string{
	"spark.sql.caseSensitive": "false", "spark.sql.timestampType": "TIMESTAMP_LTZ", "spark.sql.decimalOperations.allowPrecisionLoss": "true",
	"spark.sql.retainGroupColumns": "true", "spark.sql.orderByOrdinal": "true", "spark.sql.groupByOrdinal": "true",
	"spark.sql.ansi.doubleQuotedIdentifiers": "false", "spark.sql.parser.escapedStringLiterals": "false", "spark.sql.parser.quotedRegexColumnNames": "false",
	"spark.sql.legacy.timeParserPolicy": "CORRECTED", "spark.sql.legacy.interval.enabled": "false", "spark.sql.legacy.statisticalAggregate": "false",
	"spark.sql.execution.pythonUDF.arrow.enabled": "false", "spark.sql.analyzer.failAmbiguousSelfJoin": "true",
	"spark.sql.repl.eagerEval.maxNumRows": "20", "spark.sql.repl.eagerEval.truncate": "20",
}

var defaultSettings = map[string]string{
	ansiKey: "true", eagerKey: "false", zoneKey: "UTC", "spark.master": "local[*]", "spark.app.name": "pyspark-shell", "spark.sql.shuffle.partitions": "200",
	"spark.sql.adaptive.enabled": "true", "spark.sql.adaptive.coalescePartitions.enabled": "true", "spark.sql.adaptive.skewJoin.enabled": "true",
	"spark.sql.autoBroadcastJoinThreshold": "10485760b", "spark.sql.windowExec.buffer.in.memory.threshold": "4096",
	"spark.sql.windowExec.buffer.spill.threshold": "2147483647",
}

// startupSettings has a line for each key that a running Spark refuses to change, with the condition of its error.
//
//go:embed startup_settings.txt
var startupSettings string

func (s *Session) setWhileRunning(key string, v py.Value) {
	for line := range strings.Lines(startupSettings) {
		if name, condition, _ := strings.Cut(strings.TrimSpace(line), " "); name == key {
			s.fail(spark.Analysis.Errorf(condition, `Cannot modify the value of the Spark config: "%s".`, key).Hintf("Spark reads it once, when it starts. Give it to SparkSession.builder.config."))
		}
	}
	s.set(key, v)
}

func (s *Session) set(key string, v py.Value) {
	setting := s.in.Str(v)
	if _, isBool := v.(bool); isBool || key == ansiKey {
		setting = strings.ToLower(setting)
	}
	fixed, isFixed := fixedSettings[key]
	switch {
	case key == zoneKey && !slices.Contains([]string{"UTC", "Etc/UTC", "GMT", "Z", "+00:00"}, setting):
		py.Refuse("the time zone %s; times are always in UTC", setting)
	case isFixed && !strings.EqualFold(setting, fixed):
		py.Refuse("%s set to %s", key, setting)
	case key == ansiKey && setting != "true" && setting != "false":
		s.fail(spark.IllegalArgument.Errorf("INVALID_CONF_VALUE.TYPE_MISMATCH", `The value '%s' in the config "%s" is invalid. It should be a/an 'boolean' value.`, setting, key))
	}
	s.conf[key] = setting
	s.env.Session.Legacy = s.conf[ansiKey] == "false"
}

func (s *Session) setting(_ object, a []py.Value) py.Value {
	key := text("key", a[0])
	if setting, ok := s.conf[key]; ok {
		return setting
	}
	if a[1] != py.Absent {
		return a[1]
	}
	setting := cmp.Or(defaultSettings[key], fixedSettings[key])
	if setting == "" {
		py.Refuse("the default of the setting %s", key)
	}
	return setting
}
