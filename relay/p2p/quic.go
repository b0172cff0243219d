package p2p

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"math/big"
	"reflect"
	"time"

	libp2ptls "github.com/libp2p/go-libp2p/p2p/security/tls"
	libp2pquic "github.com/libp2p/go-libp2p/p2p/transport/quic"
	"github.com/libp2p/go-libp2p/p2p/transport/quicreuse"
	"github.com/quic-go/quic-go"
)

// handshakePacket is the least size that QUIC allows. quic-go's default of 1,280 bytes does not fit, with the headers of
// IP and UDP, in a tunnel whose MTU is 1,280.
const handshakePacket = 1200

// shrinkHandshakes sets the size of a manager's first packets. libp2p has no option for that, and exposes only the
// settings that it dials with.
func shrinkHandshakes(manager *quicreuse.ConnManager) error {
	field := reflect.ValueOf(manager).Elem().FieldByName("serverConfig")
	if !field.IsValid() || field.Type() != reflect.TypeFor[*quic.Config]() {
		return errors.New("this version of go-libp2p hides its QUIC settings; build with the one in hitclaim's go.mod")
	}
	(*quic.Config)(field.UnsafePointer()).InitialPacketSize = handshakePacket
	manager.ClientConfig().InitialPacketSize = handshakePacket
	return nil
}

// timelessCertificate makes a host's certificate valid whatever the clock of the machine that checks it. libp2p's own
// starts an hour before it is made. Dates protect nothing here: the certificate only carries the host's key.
func timelessCertificate() libp2pquic.Option {
	return libp2pquic.WithTLSIdentityOption(libp2ptls.WithCertTemplate(&x509.Certificate{
		SerialNumber: big.NewInt(1),
		Subject:      pkix.Name{SerialNumber: "1"}, // RFC 5280 wants an issuer
		NotBefore:    time.Date(1950, time.January, 1, 0, 0, 0, 0, time.UTC),
		NotAfter:     time.Date(9999, time.December, 31, 23, 59, 59, 0, time.UTC),
	}))
}
