//! Scalars as TensorBoard reads them: `Event` messages of its `event.proto`, each in a TFRecord.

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
    summary: Option<Summary>,
}

#[derive(Message)]
struct Summary {
    #[prost(message, repeated, tag = "1")]
    value: Vec<Value>,
}

#[derive(Message)]
struct Value {
    #[prost(string, tag = "1")]
    tag: String,
    /// Optional, so that a 0 is written too.
    #[prost(float, optional, tag = "2")]
    simple_value: Option<f32>,
}

/// What a file starts with. Times are in seconds since 1970.
pub(crate) fn header(wall_time: f64) -> Vec<u8> {
    record(&Event { wall_time, step: 0, file_version: Some("brain.Event:2".to_owned()), summary: None })
}

/// Those of the figures that there are, by tag.
pub(crate) fn scalars(wall_time: f64, step: u64, figures: &[(&str, Option<f64>)]) -> Vec<u8> {
    let value =
        |&(tag, figure): &(&str, Option<f64>)| Some(Value { tag: tag.to_owned(), simple_value: Some(figure? as f32) });
    let summary = Summary { value: figures.iter().filter_map(value).collect() };
    record(&Event { wall_time, step: step as i64, file_version: None, summary: Some(summary) })
}

fn record(event: &Event) -> Vec<u8> {
    let data = event.encode_to_vec();
    let length = (data.len() as u64).to_le_bytes();
    let masked_crc = |bytes: &[u8]| crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xA282_EAD8).to_le_bytes();
    [&length[..], &masked_crc(&length), &data, &masked_crc(&data)].concat()
}
