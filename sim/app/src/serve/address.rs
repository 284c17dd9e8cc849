//! Where browsers find the server: the addresses that go into links, and the names and origins that it answers to.
//!
//! An *origin* is the start of a page's address, such as `https://salad.example.org` or `http://192.168.1.5:7252`.

use std::fmt;
use std::net::{IpAddr, SocketAddr};

use axum::http::Uri;
use axum::http::uri::Authority;
use itertools::Itertools;
use salad_base::{Error, Result};

/// One way to reach the server.
pub(super) struct Route {
    /// What links begin with.
    pub(super) origin: String,
    /// The name of the network interface, if the address was found on one.
    interface: Option<String>,
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.origin)?;
        self.interface.iter().try_for_each(|name| write!(f, " ({name})"))
    }
}

pub(super) struct Address {
    bound: SocketAddr,
    /// The host names that the server answers to, in lower case.
    names: Vec<String>,
    /// The origin that `--name` gives.
    public: Option<String>,
}

impl Address {
    /// `host` and `name` are the flags of `salad serve`.
    pub(super) fn new(bound: SocketAddr, host: &str, name: Option<&str>) -> Result<Self> {
        let refuse = |name: &str| {
            Error::bad_input(format!(
                "--name {name} is neither a host name, such as laptop.local, nor an address without a path, such as \
                 https://salad.example.org"
            ))
        };
        let public = name.map(|name| public(name, bound.port()).ok_or_else(|| refuse(name))).transpose()?;
        let (name, public) = public.unzip();
        let names = ["localhost".to_owned(), host.to_lowercase()].into_iter().chain(name).collect();
        Ok(Self { bound, names, public })
    }

    pub(super) fn port(&self) -> u16 {
        self.bound.port()
    }

    /// Every way in which a phone might reach the server, the likeliest first. There is always at least one.
    pub(super) fn routes(&self) -> Vec<Route> {
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
        self.routes_among(interfaces.filter(if_addrs::Interface::is_oper_up).map(|own| (own.ip(), own.name)))
    }

    fn routes_among(&self, interfaces: impl Iterator<Item = (IpAddr, String)>) -> Vec<Route> {
        let route = |ip, interface| Route { origin: format!("http://{}", SocketAddr::new(ip, self.port())), interface };
        if let Some(origin) = self.public.clone() {
            return vec![Route { origin, interface: None }];
        } else if !self.bound.ip().is_unspecified() {
            return vec![route(self.bound.ip(), None)];
        }
        let outward = interfaces.filter(|(ip, _)| ip.is_ipv4() && !ip.is_loopback());
        let home_first = outward.sorted_by_key(|(ip, _)| !ip.to_string().starts_with("192.168."));
        let routes = home_first.map(|(ip, name)| route(ip, Some(name))).collect_vec();
        if routes.is_empty() { vec![route(IpAddr::from([127, 0, 0, 1]), None)] } else { routes }
    }

    /// Whether the links work only on this machine.
    pub(super) fn is_local(&self) -> bool {
        let is_offline = || self.bound.ip().is_unspecified() && self.routes()[0].interface.is_none();
        self.public.is_none() && (self.bound.ip().is_loopback() || is_offline())
    }

    /// The public origin, if browsers reach it through an encrypted tunnel.
    pub(super) fn secure_origin(&self) -> Option<&str> {
        self.public.as_deref().filter(|origin| origin.starts_with("https://"))
    }

    /// Whether a `Host` header is that of the [secure origin](Self::secure_origin).
    pub(super) fn is_secure(&self, host: &str) -> bool {
        self.secure_origin().is_some_and(|origin| origin.eq_ignore_ascii_case(&format!("https://{host}")))
    }

    /// Checks a `Host` header. Another site can point a name of its own at this machine (DNS rebinding), so names must
    /// be known. It cannot do that with an IP address.
    pub(super) fn answers_to(&self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else { return false };
        let is_own = |ip: IpAddr| ip == self.bound.ip() || self.bound.ip().is_unspecified();
        self.names.contains(&authority.host().to_lowercase())
            || authority.host().trim_matches(['[', ']']).parse().is_ok_and(is_own)
    }

    /// Checks an `Origin` header. A tunnel may put its own target in the `Host` header, so the public origin counts
    /// whatever `host` is. Where the public origin has https, the same name with http is another site.
    pub(super) fn is_own_origin(&self, origin: &str, host: &str) -> bool {
        let is_hosts = origin.split_once("://").is_some_and(|(_, own)| own.eq_ignore_ascii_case(host));
        self.public.as_ref().is_some_and(|public| public.eq_ignore_ascii_case(origin))
            || (is_hosts && !self.is_secure(host))
    }
}

/// The host name and the origin that `--name` gives. A bare name is reached directly, at the server's own port.
fn public(name: &str, own_port: u16) -> Option<(String, String)> {
    let is_bare = !name.contains("://");
    let name = name.to_lowercase();
    let address: Uri = if is_bare { format!("http://{name}") } else { name.clone() }.parse().ok()?;
    let (scheme, host, authority) = (address.scheme_str()?, address.host()?, address.authority()?.as_str());
    let usual_port = [("http", 80), ("https", 443)].into_iter().find(|(own, _)| *own == scheme)?.1;
    let has_bad_port = authority != host && address.port_u16().is_none();
    if host.is_empty() || has_bad_port || address.path() != "/" || name.contains(['@', '?', '#']) {
        return None;
    }
    // Browsers leave the usual port out of an origin.
    let port = address.port_u16().or(is_bare.then_some(own_port)).filter(|&port| port != usual_port);
    Some((host.to_owned(), format!("{scheme}://{host}{}", port.map(|port| format!(":{port}")).unwrap_or_default())))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn origins(bound: &str, name: Option<&str>, interfaces: &[&str]) -> Result<Vec<String>> {
        let address = Address::new(bound.parse().unwrap(), "localhost", name)?;
        let routes = address.routes_among(interfaces.iter().map(|ip| (ip.parse().unwrap(), "eth".to_owned())));
        Ok(routes.into_iter().map(|route| route.origin).collect())
    }

    #[test]
    fn a_name_may_be_bare_or_a_whole_address() {
        for (name, origin) in [
            ("Laptop.local", "http://laptop.local:7"),
            ("laptop.local:80", "http://laptop.local"),
            ("https://salad.example/", "https://salad.example"),
            ("HTTPS://salad.example:443", "https://salad.example"),
            ("http://[::1]:8080", "http://[::1]:8080"),
        ] {
            assert_eq!(origins("127.0.0.1:7", Some(name), &[]).unwrap(), [origin]);
        }
        for name in ["", "https://", "ftp://a", "https://a/b", "https://a?b", "me@a", "a:99999", "a b", "https://a#b"] {
            assert!(origins("127.0.0.1:7", Some(name), &[]).is_err(), "{name}");
        }
    }

    #[test]
    fn every_interface_that_a_phone_might_reach_is_offered() {
        let interfaces = ["127.0.0.1", "172.17.0.1", "fe80::1", "192.168.1.5"];
        assert_eq!(origins("0.0.0.0:7", None, &interfaces).unwrap(), ["http://192.168.1.5:7", "http://172.17.0.1:7"]);
        assert_eq!(origins("172.17.0.1:7", None, &interfaces).unwrap(), ["http://172.17.0.1:7"]);
        assert_eq!(origins("0.0.0.0:7", None, &interfaces[..1]).unwrap(), ["http://127.0.0.1:7"]);
    }
}
