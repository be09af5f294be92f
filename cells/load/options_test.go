package load

import (
	"errors"
	"testing"
)

func TestCorrections(t *testing.T) {
	tryExamples(t, "t.csv", []example{
		{"a:b\n1:2,5\n", "separator=:", "a INTEGER 1; b DECIMAL(18,1) 2.5"},
		{"x,y\r\nu;v;w\r\na;b\r\nc;d\r\n", "header=3", "a VARCHAR c; b VARCHAR d"},
		{"1,x\n2,y\n", "header=none", "column0 INTEGER 1|2; column1 VARCHAR x|y"},
		{"a,a,\n1,2,3\n", "header=1", "a INTEGER 1; a_1 INTEGER 2; column2 INTEGER 3"},
		{"a\n1\n", "header=5", "refused: the header cannot be on line 5…"},
		{"a,b,c\n1\n2,x,3,,\n4,y\n", "ragged=keep", "a INTEGER 1|2|4; b VARCHAR NULL|x|y; c INTEGER NULL|3|NULL\nline 2 is ragged and is filled with NULL, like every such line (2 in all)"},
		{"a,b\n1,2\n3,4,5\n6,7\nSource: us\n", "ragged=drop", "a INTEGER 1|6; b INTEGER 2|7\nline 3 is ragged…"},
		{"a,b\n1,2\n3,4,5\n", "ragged=keep", "refused: line 3 has 3 values…"},
		{"a\n007\n-\n1.5\n", "type=A=number", "a DECIMAL(18,1) 7.0|NULL|1.5\nline 3 has \"-\" in the column \"a\", which is no number and is read as NULL…"},
		{"a\nx\n", "type=a=number", `refused: line 2 has "x"…`},
		{"a\n1\n2.5\n", "type=a=double", "a DOUBLE 1.0|2.5"},
		{"a\nYes\n0\n", "type=a=boolean", "a BOOLEAN true|false"},
		{"a\n45322\n20240229\n1969-12-31 23:00\n", "type=a=date", "a DATE 2024-01-31|2024-02-29|1969-12-31"},
		{"a\n45322.75\n", "type=a=timestamp", "a TIMESTAMP 2024-01-31 18:00:00"},
		{"a,b\n,1\n", "type=a=date", "a DATE NULL; b INTEGER 1"},
		{"order_date,n\n45322,45322\n", "", "order_date INTEGER 45322; n INTEGER 45322\nline 2 has \"45322\" in the column \"order_date\", which is read as a number but may be a date; add --type order_date=date to read it as 2024-01-31"},
		{"a\n12%\n-0.5%\n1250%\n", "", "a DECIMAL(18,3) 0.120|-0.005|12.500\nline 2 has…"},
		{"a\n１２．５\n", "", "a DECIMAL(18,1) 12.5"},
		{"a,b\n1,some\x00text of ours\n", "", "refused: line 2 holds a NUL character…"},
		{"日期\n2024年1月31日\n", "", "日期 DATE 2024-01-31"},
	})
}

func TestEncodings(t *testing.T) {
	const cyrillic, chinese = "a;b\n\xcf\xb8\xf2\xf0;1\n", "a\n\xb1\xb1\xbe\xa9\n"
	tryExamples(t, "t.csv", []example{
		{cyrillic, "", `refused: line 2 is not UTF-8 text; add --encoding windows-1252 to read "Ï¸òð;1", …`},
		{cyrillic, "encoding=windows-1251", "a VARCHAR Пётр; b INTEGER 1"},
		{chinese, "encoding=gbk", "a VARCHAR 北京"},
		{"a\nx\n\xb1\n", "encoding=gbk", "refused: line 3 is not GBK text…"},
		{"\xff\xfea\x00\n\x00\x17S", "encoding=gbk", "a VARCHAR 北"},
		{"a\x00\n\x001\x00", "", "refused: line 1 is not UTF-8 text; add --encoding utf-16le…"},
	})
}

func TestTotals(t *testing.T) {
	const days = "day;n\n2024-01-01;1,5\n2024-01-02;2\n2024-01-03;4\n"
	const clean = "day DATE 2024-01-01|2024-01-02|2024-01-03; n DECIMAL(18,1) 1.5|2.0|4.0"
	tryExamples(t, "t.csv", []example{
		{days + "Итого:;7,5\n", "", clean + "\nline 5 holds totals, and is left out…"},
		{days + "Total;9\n", "", `refused: line 5 has "Total"…`},
		{days + "Total;9\n", "totals=drop", clean},
		{days + ";7,5\n", "", `refused: line 5 has "7,5" in the column "n", which is the sum…`},
		{days + ";7,5\n", "totals=drop", clean},
		{days + ";9\n", "", "day DATE 2024-01-01|2024-01-02|2024-01-03|NULL;…"},
		{days, "totals=drop", clean},
		{"firm,n\nShell,1\nTotal,1\n", "totals=keep", "firm VARCHAR Shell|Total; n INTEGER 1|1"},
	})
}

func TestEveryChoiceSettlesItsProblem(t *testing.T) {
	for _, content := range []string{
		"a\n01/02/2024\n", "a;b\n1.234;x\n", "a,b\n1,2\n3\n", "a,b\n1,2,\n3,4\n", "1,2\n3,4\n", "a,a\n1,2\n", "a\n\xb1\xb1\xbe\xa9\n", "a,b\nx,1\nTotal,5\n",
	} {
		_, err := Read("", []byte(content), Options{})
		problem, ok := errors.AsType[*Problem](err)
		if !ok || len(problem.Choices) < 2 || problem.Line == 0 {
			t.Fatalf("%q: got %v", content, err)
		}
		for _, choice := range problem.Choices {
			if _, err := Read("", []byte(content), must(Options{}.With(choice.Option, choice.Value))); err != nil {
				t.Errorf("%q with %v: %v", content, choice, err)
			}
		}
	}
}

func TestUnderstood(t *testing.T) {
	file := must(Read("", []byte("Title\n\nday;n\n31.01.2024;1,5\n"), Options{}))
	if want := `{"separator":";","header":3,"encoding":"utf-8","dates":"dmy","decimal":"comma"}`; file.Understood.String() != want {
		t.Errorf("got %v", file.Understood)
	}
}

func TestBadOptions(t *testing.T) {
	for option, value := range map[string]string{"separator": ";;", "header": "0", "encoding": "klingon", "dates": "ymd", "type": "a=blob", "colour": "red"} {
		if _, err := (Options{}).With(option, value); err == nil {
			t.Errorf("%s=%s is taken", option, value)
		}
	}
}
