package web

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"
)

const certificateLife = 30 * 24 * time.Hour

// Authority is a company's certificate authority, made up on the spot.
type Authority struct {
	root Certificate
}

// Certificate is a certificate with its key.
type Certificate struct {
	Leaf *x509.Certificate
	Key  *ecdsa.PrivateKey
}

// NewAuthority returns an authority that nobody trusts yet.
func NewAuthority() (*Authority, error) {
	root, err := sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: "Simulated CA " + rand.Text()[:8]}, NotAfter: time.Now().Add(certificateLife),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil)
	return &Authority{root}, err
}

// Root returns the authority's own certificate.
func (a *Authority) Root() Certificate { return a.root }

// Issue returns a client certificate with the user as its common name, which
// is how the simulator maps certificates to users.
func (a *Authority) Issue(user string) (Certificate, error) {
	return a.IssueUntil(user, time.Now().Add(certificateLife))
}

// IssueUntil is Issue with a chosen end, which may be past.
func (a *Authority) IssueUntil(user string, end time.Time) (Certificate, error) {
	return sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: user}, NotAfter: end, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}, &a.root)
}

// ServerTLS sets up HTTPS on loopback as icm/HTTPS/verify_client = 1 does: a
// client is asked for a certificate of this authority, and may go without.
func (a *Authority) ServerTLS() (*tls.Config, error) {
	server, err := sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: "localhost"}, NotAfter: time.Now().Add(certificateLife),
		DNSNames: []string{"localhost"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, &a.root)
	if err != nil {
		return nil, err
	}
	issuers := x509.NewCertPool()
	issuers.AddCert(a.root.Leaf)
	return &tls.Config{Certificates: []tls.Certificate{*server.TLS()}, ClientAuth: tls.VerifyClientCertIfGiven, ClientCAs: issuers}, nil
}

// sign makes a key and its certificate, which signs itself if issuer is nil.
func sign(template *x509.Certificate, issuer *Certificate) (Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Certificate{}, err
	}
	if issuer == nil {
		issuer = &Certificate{template, key}
	}
	template.NotBefore = template.NotAfter.Add(-2 * certificateLife)
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.Key)
	if err != nil {
		return Certificate{}, err
	}
	leaf, err := x509.ParseCertificate(der)
	return Certificate{leaf, key}, err
}

// TLS returns the certificate as crypto/tls takes it.
func (c Certificate) TLS() *tls.Certificate {
	return &tls.Certificate{Certificate: [][]byte{c.Leaf.Raw}, PrivateKey: c.Key, Leaf: c.Leaf}
}

// PEM returns the certificate without its key.
func (c Certificate) PEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Leaf.Raw})
}

// KeyPEM returns the key, unencrypted.
func (c Certificate) KeyPEM() []byte {
	der, _ := x509.MarshalPKCS8PrivateKey(c.Key) // fails only for an unknown curve
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})
}
