//! Encodes numbers for TensorBoard's charts. Its files hold `Event` messages, as its `event.proto` defines them, each
//! framed as a TFRecord with a length and checksums.

use prost::Message;

#[derive(Message)]
struct Event {
    #[prost(double, tag = "1")]
    wall_time: f64,
    #[prost(int64, tag = "2")]
    step: i64,
    #[prost(string, optional, tag = "3")]
    file_version: Option<String>,
    #[prost(message, optional, tag = "5")]
    summary: Option<EventSummary>,
    #[prost(message, optional, tag = "7")]
    session_log: Option<SessionLog>,
}

#[derive(Message)]
struct SessionLog {
    /// The value 1 is the status `START` in `event.proto`.
    #[prost(int32, tag = "1")]
    status: i32,
}

#[derive(Message)]
struct EventSummary {
    #[prost(message, repeated, tag = "1")]
    value: Vec<Value>,
}

#[derive(Message)]
struct Value {
    #[prost(string, tag = "1")]
    tag: String,
    /// This is an `Option` because Protocol Buffers would leave out a plain field whose value is 0.
    #[prost(float, optional, tag = "2")]
    simple_value: Option<f32>,
}

/// The start of an event file. It tells TensorBoard to drop the events that earlier files have from `step` on.
/// `wall_time` is in seconds since 1970.
pub(crate) fn header(wall_time: f64, step: u64) -> Vec<u8> {
    let version = record(&Event { wall_time, file_version: Some("brain.Event:2".to_owned()), ..Event::default() });
    let start = Event { wall_time, step: step as i64, session_log: Some(SessionLog { status: 1 }), ..Event::default() };
    // The start is written twice, because TensorBoard ignores the first start that it sees, and the files of earlier
    // releases have none.
    [version, record(&start), record(&start)].concat()
}

/// One event with these figures, each under its tag. A figure that is `None` is left out.
pub(crate) fn scalars(wall_time: f64, step: u64, figures: &[(&str, Option<f64>)]) -> Vec<u8> {
    let value =
        |&(tag, figure): &(&str, Option<f64>)| Some(Value { tag: tag.to_owned(), simple_value: Some(figure? as f32) });
    let summary = EventSummary { value: figures.iter().filter_map(value).collect() };
    record(&Event { wall_time, step: step as i64, summary: Some(summary), ..Event::default() })
}

fn record(event: &Event) -> Vec<u8> {
    let data = event.encode_to_vec();
    let length = (data.len() as u64).to_le_bytes();
    let masked_crc = |bytes: &[u8]| crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xA282_EAD8).to_le_bytes();
    [&length[..], &masked_crc(&length), &data, &masked_crc(&data)].concat()
}
