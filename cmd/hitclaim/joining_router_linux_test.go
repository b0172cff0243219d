package main

import (
	"encoding/binary"
	"encoding/xml"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
)

// answerUDP has a home's router answer the datagrams that reach a socket, until the test ends.
func (h *home) answerUDP(listen func() (*net.UDPConn, error), answer func(request []byte) []byte) {
	var conn *net.UDPConn
	check(h.t, h.Enter(func() (err error) {
		conn, err = listen()
		return err
	}))
	done := make(chan struct{})
	h.t.Cleanup(func() {
		_ = conn.Close()
		<-done
	})
	go func() {
		defer close(done)
		for request := make([]byte, 1500); ; {
			n, from, err := conn.ReadFromUDPAddrPort(request)
			if err != nil {
				return
			}
			_, _ = conn.WriteToUDPAddrPort(answer(request[:n]), from) // the daemon asks again
		}
	}()
}

// natPMP is a router's side of RFC 6886. It gives out its own choice of port, as a router may.
type natPMP struct{ requests, releases atomic.Int32 }

func serveNATPMP(h *home, to machine, port int) *natPMP {
	const mapUDP, answered, outside = 1, 128, 17400
	// Running nft can take longer than a daemon waits for an answer, so the port is open beforehand. Only the answer tells of it.
	check(h.t, h.forward(outside, to, port))
	router := new(natPMP)
	listen := func() (*net.UDPConn, error) { return net.ListenUDP("udp4", &net.UDPAddr{Port: 5351}) }
	h.answerUDP(listen, func(request []byte) []byte {
		router.requests.Add(1)
		reply := []byte{0, answered + request[1], 0, 0, 0, 0, 0, 1} // success, one second after the router's start
		if request[1] != mapUDP {
			return append(reply, netip.MustParseAddr(h.ip).AsSlice()...)
		}
		if inner := binary.BigEndian.Uint16(request[4:]); int(inner) != port {
			h.t.Errorf("asked to map port %d", inner)
		}
		if binary.BigEndian.Uint32(request[8:]) == 0 {
			router.releases.Add(1)
		}
		return append(binary.BigEndian.AppendUint16(append(reply, request[4:6]...), outside), request[8:]...)
	})
	return router
}

func joinAtAPortMappedByNATPMP(t *testing.T, world *internet) {
	hosts, joiners := world.home(), world.home()
	hostPC, joinerPC := hosts.pc(), joiners.pc()
	asked, unasked := serveNATPMP(hosts, hostPC, 7400), serveNATPMP(joiners, joinerPC, 7400)
	host := hostPC.daemon("--port-mapping", "--listen", ":7400")
	joinerPC.daemon().join(host.create()).awaitLinks(1, claim.Direct)
	check(t, host.Stop(t.Context()))
	if asked.releases.Load() == 0 || unasked.requests.Load() > 0 {
		t.Errorf("the mapping was given back %d times, and a daemon without --port-mapping sent %d requests",
			asked.releases.Load(), unasked.requests.Load())
	}
}

const (
	upnpService     = "urn:schemas-upnp-org:service:WANIPConnection:1"
	upnpDescription = `<root xmlns="urn:schemas-upnp-org:device-1-0"><device>
		<deviceType>urn:schemas-upnp-org:device:InternetGatewayDevice:1</deviceType>
		<serviceList><service><serviceType>` + upnpService + `</serviceType><controlURL>/control</controlURL></service></serviceList>
		</device></root>`
	upnpReply = `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body><Response>
		<NewRSIPAvailable>0</NewRSIPAvailable><NewNATEnabled>1</NewNATEnabled><NewExternalIPAddress>%s</NewExternalIPAddress>
		</Response></s:Body></s:Envelope>`
)

// serveUPnP makes a home's router an Internet Gateway Device. One reply serves for every action.
func serveUPnP(h *home) {
	var listener net.Listener
	check(h.t, h.Enter(func() (err error) {
		listener, err = net.Listen("tcp4", h.lan+".1:5000")
		return err
	}))
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			_, _ = fmt.Fprint(w, upnpDescription)
			return
		}
		var add struct {
			Outer  int    `xml:"Body>AddPortMapping>NewExternalPort"`
			Inner  int    `xml:"Body>AddPortMapping>NewInternalPort"`
			Client string `xml:"Body>AddPortMapping>NewInternalClient"`
		}
		err := xml.NewDecoder(r.Body).Decode(&add)
		if err == nil && add.Outer != 0 {
			err = h.forward(add.Outer, machine{ip: add.Client}, add.Inner)
		}
		if err != nil {
			h.t.Error(err)
		}
		_, _ = fmt.Fprintf(w, upnpReply, h.ip)
	})}
	go func() { _ = server.Serve(listener) }()
	h.t.Cleanup(func() { _ = server.Close() })

	listen := func() (*net.UDPConn, error) {
		lan, err := net.InterfaceByName("lan")
		if err != nil {
			return nil, err
		}
		return net.ListenMulticastUDP("udp4", lan, &net.UDPAddr{IP: net.IPv4(239, 255, 255, 250), Port: 1900})
	}
	h.answerUDP(listen, func(search []byte) []byte {
		_, target, _ := strings.Cut(string(search), "\r\nST: ")
		target, _, _ = strings.Cut(target, "\r\n")
		return fmt.Appendf(nil, "HTTP/1.1 200 OK\r\nST: %s\r\nUSN: uuid:router\r\nLOCATION: http://%s/\r\n\r\n", target, listener.Addr())
	})
}

func joinAtAPortMappedByUPnP(_ *testing.T, world *internet) {
	home := world.home()
	pc := home.pc()
	serveUPnP(home)
	joiner := world.home().pc().daemon()
	joiner.join(pc.daemon("--port-mapping").create()).awaitLinks(1, claim.Direct)
}
