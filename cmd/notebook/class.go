package main

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/web/room"
)

// publicURL is the address of a reverse proxy, in the form of a browser's Origin header.
type publicURL struct{ origin, host string }

// UnmarshalText reads a URL such as https://class.example.org.
func (p *publicURL) UnmarshalText(text []byte) error {
	u, err := url.Parse(strings.ToLower(string(text)))
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" ||
		strings.TrimSuffix(u.String(), "/") != u.Scheme+"://"+u.Host {
		return fmt.Errorf("expected a scheme and a host with no path, such as https://class.example.org, but got %q", text)
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	*p = publicURL{u.Scheme + "://" + strings.TrimSuffix(u.Host, usualPort), u.Hostname()}
	return nil
}

// network is one address of this machine.
type network struct {
	name    string // of its interface
	address netip.Addr
	tunnel  bool
}

// localNetworks asks the system for its addresses, and sends nothing.
func localNetworks() (found []network, err error) {
	interfaces, err := net.Interfaces()
	for _, device := range interfaces {
		if device.Flags&net.FlagRunning == 0 {
			continue
		}
		addresses, err := device.Addrs()
		if err != nil {
			return nil, err
		}
		for _, address := range addresses {
			if prefix, err := netip.ParsePrefix(address.String()); err == nil {
				found = append(found, network{device.Name, prefix.Addr(), device.Flags&net.FlagPointToPoint != 0})
			}
		}
	}
	return found, err
}

// virtualDevices are how the names of containers', virtual machines' and VPNs' interfaces begin.
var virtualDevices = []string{"docker", "br-", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox", "lxc", "lxd", "cni", "podman", "tun", "tap", "utun", "wg", "tailscale", "zt"}

// unlikelihood ranks an address by how unlikely a classroom is to reach it.
func (n network) unlikelihood() int {
	switch {
	case n.tunnel || slices.ContainsFunc(virtualDevices, func(prefix string) bool { return strings.HasPrefix(strings.ToLower(n.name), prefix) }):
		return 3
	case n.address.IsLinkLocalUnicast():
		return 2
	case !n.address.IsPrivate():
		return 1
	}
	return 0
}

// reach is where browsers find a server.
type reach struct {
	own      string   // for a browser on this machine
	learners string   // for the join link
	others   []string // more that learners might need, as "URL (interface)"
	remark   string
}

func reachOf(bound netip.AddrPort, host string, public publicURL, networks []network) reach {
	at := func(host string) string { return "http://" + net.JoinHostPort(host, fmt.Sprint(bound.Port())) }
	switch {
	case public.origin != "":
		return reach{own: public.origin, learners: public.origin}
	case bound.Addr().IsLoopback():
		return reach{own: at(host), learners: at(host), remark: "Only this machine can open these links, since the server listens on loopback."}
	case !bound.Addr().IsUnspecified():
		return reach{own: at(host), learners: at(host)}
	}
	// The instructor's link stays on loopback, so that its secret never crosses the network.
	r := reach{own: at("127.0.0.1"), learners: at("127.0.0.1")}
	networks = slices.DeleteFunc(slices.Clone(networks), func(n network) bool { return !n.address.Is4() || n.address.IsLoopback() })
	if len(networks) == 0 {
		r.remark = "This machine is on no network, so nobody else can join. Connect it to the room's Wi-Fi or start a hotspot, then start again."
		return r
	}
	slices.SortStableFunc(networks, func(a, b network) int { return cmp.Compare(a.unlikelihood(), b.unlikelihood()) })
	r.learners = at(networks[0].address.String())
	for _, n := range networks[1:] {
		r.others = append(r.others, fmt.Sprintf("%s (%s)", at(n.address.String()), n.name))
	}
	return r
}

// announce prints the ways in. The secret comes first, so that it can be scrolled off a projector while the code shows.
func announce(to io.Writer, door *room.Door, r reach) error {
	code, err := door.QR()
	if err != nil {
		return err
	}
	text := fmt.Sprintf("\nInstructor's link (keep it off the projector): %s%s\n\n%s\nLearners join at %s\nor open %s and type the code %s\n",
		r.own, door.InstructorPath(), code.Terminal(), door.JoinURL(), r.learners, door.Code())
	if len(r.others) > 0 {
		text += "If they cannot reach it, this machine is also at:\n  " + strings.Join(r.others, "\n  ") + "\n"
	}
	if r.remark != "" {
		text += r.remark + "\n"
	}
	_, err = fmt.Fprintln(to, text)
	return err
}
