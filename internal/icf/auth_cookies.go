package icf

import "net/http"

// Cookies logs on with the cookies of a browser's logon.
type Cookies struct {
	// Read is called often, so that new cookies take effect at once.
	Read func() ([]*http.Cookie, error)

	anonymous
}

func (c *Cookies) givenCookies() (jar, error) {
	given := jar{}
	cookies, err := c.Read()
	for _, cookie := range cookies {
		given.update(map[string]*http.Cookie{cookie.Name: cookie})
	}
	return given, err
}

func (*Cookies) denied(denial *LogonError) {
	denial.restate(CookiesRefused, "SAP refused the cookies in `cookie_file`%s; they have probably expired. "+
		"Log on in the browser and save them again, which takes effect at once")
}
