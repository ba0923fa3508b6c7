/// <summary>A socket whose frames the test supplies.</summary>
sealed class FakeSocket : IBinarySocket
{
    public readonly Queue<(string Text, byte[] Bytes)> Inbox = new();
    public readonly List<string> Sent = new();

    public string Failure => null;
    public void Send(string text) => Sent.Add(text);
    public void Send(byte[] bytes) { }
    public void Dispose() { }
    public bool TryReceive(out string text) => throw new NotSupportedException();

    public bool TryReceive(out string text, out byte[] bytes)
    {
        var taken = Inbox.TryDequeue(out var frame);
        (text, bytes) = frame;
        return taken;
    }

    public void Tell(params string[] messages) => Inbox.Enqueue(($$"""{"messages": [{{string.Join(",", messages)}}]}""", null));
}
