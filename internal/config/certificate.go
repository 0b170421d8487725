package config

import (
	"bytes"
	"context"
	"crypto"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"time"

	"software.sslmate.com/src/go-pkcs12"

	"sap-mcp/internal/bom"
)

// Certificate is a system's client certificate. It follows its files, since
// such certificates often last only hours. It is safe for concurrent use.
type Certificate struct {
	system System

	mu                sync.Mutex
	certFile, keyFile []byte // what loaded was made of
	loaded            *tls.Certificate
}

// Certificate returns the client certificate of a system that has one.
func (s System) Certificate() *Certificate { return &Certificate{system: s} }

// Load returns the certificate that the files hold now, if it is valid now.
func (c *Certificate) Load(ctx context.Context) (*tls.Certificate, error) {
	certFile, err := read(c.system.ClientCert)
	if err != nil {
		return nil, fmt.Errorf(`cannot read "client_cert": %w`, err)
	}
	var keyFile []byte
	if c.system.ClientKey != "" {
		if keyFile, err = read(c.system.ClientKey); err != nil {
			return nil, fmt.Errorf(`cannot read "client_key": %w`, err)
		}
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.loaded == nil || !bytes.Equal(certFile, c.certFile) || !bytes.Equal(keyFile, c.keyFile) {
		loaded, err := c.system.parseCertificate(ctx, certFile, keyFile)
		if err != nil {
			return nil, c.fault(err)
		}
		c.certFile, c.keyFile, c.loaded = certFile, keyFile, loaded
	}
	switch leaf, now := c.loaded.Leaf, time.Now(); {
	case now.After(leaf.NotAfter):
		return nil, c.fault(fmt.Errorf("it expired on %s: renew it", utc(leaf.NotAfter)))
	case now.Before(leaf.NotBefore):
		return nil, c.fault(fmt.Errorf("it is not valid before %s: check this computer's clock", utc(leaf.NotBefore)))
	}
	return c.loaded, nil
}

func (c *Certificate) fault(err error) error {
	return fmt.Errorf(`cannot use "client_cert" %s: %w`, c.system.ClientCert, err)
}

func utc(t time.Time) string { return t.UTC().Format(time.DateTime) + " UTC" }

var (
	pemCertificate  = regexp.MustCompile(`-----BEGIN CERTIFICATE-----`)
	pemKey          = regexp.MustCompile(`-----BEGIN (RSA |EC )?PRIVATE KEY-----`)
	pemEncryptedKey = regexp.MustCompile(`-----BEGIN ENCRYPTED PRIVATE KEY-----|Proc-Type: 4,ENCRYPTED`)
	pemBlock        = regexp.MustCompile(`-----BEGIN `)
)

func (s System) parseCertificate(ctx context.Context, certFile, keyFile []byte) (*tls.Certificate, error) {
	certPEM := bom.Decode(certFile)
	if !pemBlock.Match(certPEM) {
		return s.parsePKCS12(ctx, certFile)
	}
	keyPEM, keyHolder := bom.Decode(keyFile), `"client_key"`
	if s.ClientKey == "" {
		keyPEM, keyHolder = certPEM, "it"
	}
	switch passwords := s.passwordFields(); {
	case !pemCertificate.Match(certPEM):
		return nil, errors.New(`it holds no certificate (BEGIN CERTIFICATE); a file with only the key goes into "client_key"`)
	case pemEncryptedKey.Match(keyPEM):
		return nil, errors.New(`its key is encrypted, which only a PKCS#12 file may be: ` +
			`make one with "openssl pkcs12 -export -in CERT -inkey KEY -out me.p12"`)
	case !pemKey.Match(keyPEM):
		return nil, fmt.Errorf(`%s holds no private key (BEGIN PRIVATE KEY): name the key's PEM file in "client_key"`, keyHolder)
	case len(passwords) > 0:
		return nil, fmt.Errorf("a PEM file needs no password, and none goes to SAP with a certificate: remove %q", passwords[0])
	}
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		return nil, err
	}
	return &pair, nil
}

func (s System) parsePKCS12(ctx context.Context, file []byte) (*tls.Certificate, error) {
	if _, err := x509.ParseCertificate(file); err == nil {
		return nil, errors.New("it is a binary (DER) certificate without its key: export it with the private key, as PKCS#12 (.pfx)")
	}
	password, err := s.ResolvePassword(ctx)
	if err != nil {
		return nil, err
	}
	key, first, others, err := pkcs12.DecodeChain(file, password.Reveal())
	switch {
	case errors.Is(err, pkcs12.ErrIncorrectPassword) && password == "":
		return nil, errors.New(`the file has a password: give it in "password", "password_env" or "password_keychain"`)
	case errors.Is(err, pkcs12.ErrIncorrectPassword):
		return nil, errors.New("the password does not open the file; with a certificate it is the file's password, not the SAP user's")
	case err != nil:
		return nil, fmt.Errorf("it is neither PEM nor a PKCS#12 file (.p12, .pfx) with a certificate and its key (%w)", err)
	case s.ClientKey != "":
		return nil, errors.New(`a PKCS#12 file holds its own key: remove "client_key"`)
	}
	return chainFor(key, append([]*x509.Certificate{first}, others...))
}

// chainFor puts the key's own certificate first, as TLS demands and PKCS#12 does not.
func chainFor(key crypto.PrivateKey, certificates []*x509.Certificate) (*tls.Certificate, error) {
	signer, canSign := key.(crypto.Signer)
	own := slices.IndexFunc(certificates, func(c *x509.Certificate) bool {
		public, known := c.PublicKey.(interface{ Equal(crypto.PublicKey) bool })
		return canSign && known && public.Equal(signer.Public())
	})
	if own < 0 {
		return nil, errors.New("none of its certificates belongs to its key")
	}
	chain := &tls.Certificate{PrivateKey: key, Leaf: certificates[own], Certificate: [][]byte{certificates[own].Raw}}
	for _, issuer := range slices.Delete(certificates, own, own+1) {
		chain.Certificate = append(chain.Certificate, issuer.Raw)
	}
	return chain, nil
}
