package main

import (
	"net/netip"
	"slices"
	"strings"
	"testing"
)

func TestOnlyAClassOrAnAddressLeavesLoopback(t *testing.T) {
	for _, c := range []struct {
		addr         string
		forClassroom bool
		want         string
	}{
		{":8080", false, "127.0.0.1"}, {":8080", true, "0.0.0.0"}, {"127.0.0.1:0", true, "127.0.0.1"}, {"192.0.2.7:80", false, "192.0.2.7"},
	} {
		if _, host, _, err := placeToListen(c.addr, c.forClassroom); host != c.want || err != nil {
			t.Errorf("%+v: got %s, %v", c, host, err)
		}
	}
}

func TestTheJoinLinkTakesTheLikeliestNetwork(t *testing.T) {
	on := func(name, address string) network { return network{name: name, address: netip.MustParseAddr(address)} }
	everywhere, loopback := netip.MustParseAddrPort("0.0.0.0:8080"), on("lo", "127.0.0.1")
	got := reachOf(everywhere, "0.0.0.0", publicURL{}, []network{
		loopback, on("docker0", "172.17.0.1"), on("eth1", "169.254.3.4"), on("wlan0", "fe80::1"), on("wlan0", "192.168.1.20"),
	})
	others := []string{"http://169.254.3.4:8080 (eth1)", "http://172.17.0.1:8080 (docker0)"}
	if got.learners != "http://192.168.1.20:8080" || got.own != "http://127.0.0.1:8080" || !slices.Equal(got.others, others) {
		t.Errorf("got %+v", got)
	}
	if got := reachOf(everywhere, "0.0.0.0", publicURL{}, []network{loopback}); !strings.Contains(got.remark, "no network") {
		t.Errorf("with no network, got %+v", got)
	}
}

func TestPublicURL(t *testing.T) {
	for text, want := range map[string]string{
		"https://Class.example.org/": "https://class.example.org", "https://a.test:443": "https://a.test", "http://a.test:8000": "http://a.test:8000",
		"a.test": "", "https://a.test/class": "", "ftp://a.test": "", "https://me@a.test": "", "https://a.test?x": "",
	} {
		var got publicURL
		if err := got.UnmarshalText([]byte(text)); got.origin != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}
