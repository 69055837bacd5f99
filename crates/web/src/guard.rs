//! Keeping other sites and other users of the machine out.

use std::io;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub struct Guard {
    /// It leads every path. A cookie would also go to every other server on this machine.
    pub token: String,
    hosts: [String; 2],
}

impl Guard {
    pub fn new(port: u16) -> io::Result<Guard> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|cause| io::Error::other(cause.to_string()))?;
        let host = |name: &str| if port == 80 { name.into() } else { format!("{name}:{port}") };
        Ok(Guard {
            token: format!("{:032x}", u128::from_le_bytes(bytes)),
            hosts: ["127.0.0.1", "localhost"].map(host),
        })
    }

    pub fn address(&self) -> String {
        format!("http://{}/{}/", self.hosts[0], self.token)
    }

    fn admits(&self, request: &Request) -> bool {
        let is_own = |value: &HeaderValue, scheme: &str| {
            self.hosts.iter().any(|host| *value == format!("{scheme}{host}"))
        };
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        request.headers().get(header::HOST).is_some_and(|host| is_own(host, ""))
            && request.headers().get(header::ORIGIN).is_none_or(|origin| is_own(origin, "http://"))
            && constant_time_eq::constant_time_eq(token.as_bytes(), self.token.as_bytes())
    }
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.admits(&request) {
        true => next.run(request).await,
        false => (
            StatusCode::FORBIDDEN,
            "Open the address that geodesica printed.\n请打开 geodesica 给出的完整网址。\n",
        )
            .into_response(),
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
