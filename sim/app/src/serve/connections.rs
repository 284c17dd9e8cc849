//! Accepts connections, closes those that stall, and caps their number.
//!
//! A connection is *quiet* while it has no request that is being answered: it is idle, its request's head is half sent,
//! or it is not reading its answer. A browser that waits for news of its table is never quiet, and is never cut off.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::Router;
use axum::http::{Method, Request};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::lock;

/// The most bytes that a connection buffers, which is also the largest head of a request.
const BUFFER: usize = 64 << 10;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) connections: usize,
    pub(super) quiet: Duration,
    /// For a request that may have a body: the time from its head to its answer.
    pub(super) sending: Duration,
    /// How often the times are checked.
    pub(super) tick: Duration,
}

/// Many systems let a program open 1,024 files, and each table needs one too.
pub(super) const LIMITS: Limits = Limits {
    connections: 800,
    quiet: Duration::from_secs(25),
    sending: Duration::from_secs(30),
    tick: Duration::from_secs(1),
};

#[derive(Clone, Copy)]
enum Activity {
    QuietSince(Instant),
    SendingSince(Instant),
    /// The request is whole, and whatever answers it keeps to a limit of its own.
    Waiting,
}

struct Connection {
    activity: Arc<Mutex<Activity>>,
    task: JoinHandle<()>,
}

impl Connection {
    fn serve(stream: TcpStream, router: Router) -> Self {
        let activity = Arc::new(Mutex::new(Activity::QuietSince(Instant::now())));
        let (shared, router) = (activity.clone(), TowerToHyperService::new(router));
        let service = service_fn(move |request: Request<_>| {
            let is_whole = request.method() == Method::GET;
            *lock(&shared) = if is_whole { Activity::Waiting } else { Activity::SendingSince(Instant::now()) };
            let (activity, answer) = (shared.clone(), router.call(request));
            async move { answer.await.inspect(|_| *lock(&activity) = Activity::QuietSince(Instant::now())) }
        });
        let served = http1::Builder::new().max_buf_size(BUFFER).serve_connection(TokioIo::new(stream), service);
        // An error here is the browser's, such as hanging up.
        Self { activity, task: tokio::spawn(async { drop(served.await) }) }
    }

    fn quiet_since(&self) -> Option<Instant> {
        if let Activity::QuietSince(since) = *lock(&self.activity) { Some(since) } else { None }
    }

    fn is_over(&self, limits: Limits) -> bool {
        self.task.is_finished()
            || match *lock(&self.activity) {
                Activity::QuietSince(since) => since.elapsed() > limits.quiet,
                Activity::SendingSince(since) => since.elapsed() > limits.sending,
                Activity::Waiting => false,
            }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// Closes the connection that has been quiet for longest, if any is quiet. Returns whether one was.
fn make_room(open: &mut Vec<Connection>) -> bool {
    let quiet = open.iter().enumerate().filter_map(|(place, own)| Some((own.quiet_since()?, place)));
    quiet.min().map(|(_, place)| open.swap_remove(place)).is_some()
}

/// Serves until the program is stopped.
pub(super) async fn serve(listener: TcpListener, router: Router, limits: Limits) {
    let mut open: Vec<Connection> = Vec::new();
    loop {
        let accepted = timeout(limits.tick, listener.accept()).await;
        open.retain(|connection| !connection.is_over(limits));
        match accepted {
            // When every connection is busy, the newcomer is turned away. A table's page then tries again by itself.
            Ok(Ok((stream, _))) if open.len() < limits.connections || make_room(&mut open) => {
                open.push(Connection::serve(stream, router.clone()));
                // The new request is read before more are accepted, so that a burst cannot push it out unread.
                tokio::task::yield_now().await;
            }
            // The system may allow fewer open files than the limit needs.
            Ok(Err(_)) => {
                make_room(&mut open);
                sleep(limits.tick / 100).await;
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::{SocketAddr, TcpStream};
    use std::sync::mpsc;

    use axum::routing::get;
    use tokio::sync::Notify;

    use super::*;

    /// A server with one request under way, whose answer waits until the test lets it go.
    fn with_a_waiting_player(limits: Limits, test: impl FnOnce(SocketAddr)) {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        listener.set_nonblocking(true).unwrap();
        let (news, (arrived, has_arrived)) = (Arc::new(Notify::new()), mpsc::channel());
        let awaited = news.clone();
        let wait = move || async move {
            arrived.send(()).unwrap();
            awaited.notified().await;
            "news"
        };
        let router = Router::new().route("/wait", get(wait)).route("/", get("hello").post(async |body: String| body));
        std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            runtime.block_on(async { serve(TcpListener::from_std(listener).unwrap(), router, limits).await });
        });
        let player = send(address, "GET /wait HTTP/1.1\r\nConnection: close\r\n\r\n");
        has_arrived.recv().unwrap();
        test(address);
        news.notify_one();
        assert!(until_closed(player).ends_with("news"));
    }

    fn send(address: SocketAddr, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    fn until_closed(mut stream: TcpStream) -> String {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        text
    }

    #[test]
    fn stalled_connections_are_closed_and_a_waiting_player_is_not() {
        let short = Duration::from_millis(1000);
        with_a_waiting_player(Limits { quiet: short, sending: short, tick: short / 10, ..LIMITS }, |address| {
            let stalled =
                ["", "GET / HT", "POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf", "GET / HTTP/1.1\r\n\r\n"];
            let answers = stalled.map(|text| send(address, text)).map(until_closed);
            assert!(answers[..3] == [""; 3] && answers[3].ends_with("hello"), "{answers:?}");
        });
    }

    #[test]
    fn at_the_cap_the_longest_quiet_connection_gives_way() {
        with_a_waiting_player(Limits { connections: 3, quiet: Duration::MAX, ..LIMITS }, |address| {
            let [oldest, mut newer] = [(); 2].map(|()| send(address, ""));
            let request = "GET / HTTP/1.1\r\nConnection: close\r\n\r\n";
            assert!(until_closed(send(address, request)).ends_with("hello"));
            assert_eq!(until_closed(oldest), "");
            newer.write_all(request.as_bytes()).unwrap();
            assert!(until_closed(newer).ends_with("hello"));
        });
    }
}
