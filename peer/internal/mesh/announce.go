package mesh

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// announcement is an address that leads to this daemon from outside, though it is none of the machine's.
type announcement struct {
	text string
	ip   netip.Addr // zero for a name
	name string
	port uint16 // 0: the port that the daemon listens on
}

// hostName matches a DNS name. Its last label starts with a letter, so that a mistyped IP address is not taken for one.
var hostName = regexp.MustCompile(`^([a-zA-Z0-9_-]{1,63}\.)*[a-zA-Z][a-zA-Z0-9-]{0,62}\.?$`)

func parseAnnouncement(text string) (announcement, error) {
	a := announcement{text: text}
	host := strings.TrimSpace(text)
	if before, portText, err := net.SplitHostPort(host); err == nil {
		port, err := strconv.ParseUint(portText, 10, 16)
		if err != nil || port == 0 {
			return a, fmt.Errorf("cannot announce %q: write HOST or HOST:PORT, with a port from 1 to 65535", text)
		}
		host, a.port = before, uint16(port)
	}
	ip, err := netip.ParseAddr(strings.Trim(host, "[]"))
	switch {
	case err == nil && ip.Zone() == "" && (ip.IsGlobalUnicast() || ip.IsLoopback()):
		a.ip = ip.Unmap()
	case err == nil:
		return a, fmt.Errorf("cannot announce %q: no other machine can dial it; give your router's public address", text)
	case len(host) > maxHostName || !hostName.MatchString(host):
		return a, fmt.Errorf("cannot announce %q: write HOST or HOST:PORT, such as 203.0.113.7:7400", text)
	default:
		a.name = host
	}
	return a, nil
}

// CheckAnnounce says what is wrong with an address to announce, if anything.
func CheckAnnounce(text string) error {
	_, err := parseAnnouncement(text)
	return err
}

func parseAnnouncements(texts []string) (all []announcement, err error) {
	if len(texts) > maxAnnounced {
		return nil, fmt.Errorf("a daemon announces at most %d addresses, not %d", maxAnnounced, len(texts))
	}
	for _, text := range texts {
		a, err := parseAnnouncement(text)
		if err != nil {
			return nil, err
		}
		all = append(all, a)
	}
	return all, nil
}

// defaultListen returns where to listen if the Config does not say. A router cannot forward to a port that changes at each
// start, so an announced port is listened on too.
func defaultListen(announcements []announcement) string {
	var port uint16
	for _, a := range announcements {
		port = cmp.Or(port, a.port)
	}
	return fmt.Sprintf(":%d", port)
}

// addr returns the address to give out. Whoever dials a name looks it up then, so it follows dynamic DNS.
func (a announcement) addr(sockets []netip.AddrPort) (string, error) {
	i := slices.IndexFunc(sockets, func(s netip.AddrPort) bool { return s.Addr().Is6() == a.ip.Is6() })
	if i < 0 {
		return "", fmt.Errorf("cannot announce %q: the daemon listens only on the other version of IP", a.text)
	}
	port := cmp.Or(a.port, sockets[i].Port())
	if a.name != "" {
		return fmt.Sprintf("/dns4/%s/udp/%d/quic-v1", a.name, port), nil
	}
	return quicAddr(netip.AddrPortFrom(a.ip, port)).String(), nil
}
