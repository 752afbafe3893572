//! Serves a folder on this machine, as plainly as a static host can: with no caching and no special headers.

use std::{
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

pub struct Server {
    pub url: String,
    /// While this is set, it hangs up on every request.
    pub is_down: Arc<AtomicBool>,
}

impl Server {
    pub fn start(folder: &Path) -> Self {
        let (listener, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), folder.to_owned());
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), is_down: Arc::default() };
        let is_down = server.is_down.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (folder, is_down) = (folder.clone(), is_down.clone());
                thread::spawn(move || answer(&stream, &folder, &is_down));
            }
        });
        server
    }
}

fn answer(mut stream: &TcpStream, folder: &Path, is_down: &AtomicBool) -> Option<()> {
    let head: Vec<_> =
        BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first()?.split([' ', '?']).nth(1).filter(|_| !is_down.load(Ordering::Relaxed))?;
    let (status, body) =
        std::fs::read(folder.join(&path[1..])).map_or(("404 Not Found", Vec::new()), |body| ("200 OK", body));
    let kind = match path.rsplit('.').next()? {
        "html" => "text/html",
        "js" => "text/javascript",
        _ => "application/octet-stream",
    };
    write!(stream, "HTTP/1.0 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\r\n", body.len()).ok()?;
    stream.write_all(&body).ok()
}
