// The JavaScript half of WebGLSocket.cs. Nothing here calls into C#: messages wait to be polled.
// It is ES5, which is all that Unity promises to parse. Emscripten copies each function as text, so
// they share state only through `$LatchSockets`.

var LatchSocketLibrary = {
  $LatchSockets: {
    lastId: 0,
    byId: {},
    // Failures of our own. Any other is the WebSocket's close code.
    REFUSED: -1,
    OVERFLOWED: -2,
    // Roughly what a waiting message costs besides its bytes.
    OVERHEAD_BYTES: 48,

    // A copy, since the heap is reused, and may be shared memory, which sockets do not take.
    read: function (pointer, size) {
      return HEAPU8.slice(pointer >>> 0, (pointer >>> 0) + size);
    },

    send: function (id, message) {
      var link = LatchSockets.byId[id];
      if (link.failure) return;
      if (link.socket.readyState === WebSocket.CONNECTING) link.outbox.push(message);
      else if (link.socket.readyState === WebSocket.OPEN) link.socket.send(message);
    },

    stop: function (link) {
      if (!link.socket) return;
      link.socket.onopen = link.socket.onmessage = link.socket.onclose = null;
      link.socket.close();
    },
  },

  LatchSocketOpen: function (inboxLimitBytes, url, size) {
    var link = { failure: 0, outbox: [], inbox: [], taken: 0, bytes: 0 };
    var encoder = new TextEncoder();
    var id = ++LatchSockets.lastId;
    LatchSockets.byId[id] = link;
    try {
      link.socket = new WebSocket(new TextDecoder().decode(LatchSockets.read(url, size)));
    } catch (error) {
      link.failure = LatchSockets.REFUSED;
      return id;
    }
    link.socket.binaryType = "arraybuffer";
    link.socket.onopen = function () {
      link.outbox.splice(0).forEach(function (message) {
        link.socket.send(message);
      });
    };
    link.socket.onmessage = function (event) {
      var isText = typeof event.data === "string";
      var bytes = isText ? encoder.encode(event.data) : new Uint8Array(event.data);
      link.bytes += bytes.length + LatchSockets.OVERHEAD_BYTES;
      if (link.bytes <= inboxLimitBytes) {
        link.inbox.push({ bytes: bytes, isText: isText });
        return;
      }
      // A browser's socket cannot be told to wait. The client reconnects when it is next polled.
      link.failure = LatchSockets.OVERFLOWED;
      LatchSockets.stop(link);
    };
    link.socket.onclose = function (event) {
      link.failure = event.code;
    };
    return id;
  },

  // 0 while it is connecting or open.
  LatchSocketFailure: function (id) {
    return LatchSockets.byId[id].failure;
  },

  LatchSocketSendText: function (id, text, size) {
    LatchSockets.send(id, new TextDecoder().decode(LatchSockets.read(text, size)));
  },

  LatchSocketSendBinary: function (id, bytes, size) {
    LatchSockets.send(id, LatchSockets.read(bytes, size));
  },

  // -1 if no message is waiting.
  LatchSocketNextSize: function (id) {
    var link = LatchSockets.byId[id];
    return link.taken < link.inbox.length ? link.inbox[link.taken].bytes.length : -1;
  },

  // Copies out the next message, whose size has been asked for. Returns 1 if it is text.
  LatchSocketTake: function (id, buffer, size) {
    var link = LatchSockets.byId[id];
    var message = link.inbox[link.taken++];
    HEAPU8.set(message.bytes, buffer >>> 0);
    link.bytes -= size + LatchSockets.OVERHEAD_BYTES;
    // Removed in bulk, since `shift` on a long array costs its whole length.
    if (link.taken * 2 >= link.inbox.length) {
      link.inbox.splice(0, link.taken);
      link.taken = 0;
    }
    return message.isText ? 1 : 0;
  },

  LatchSocketClose: function (id) {
    LatchSockets.stop(LatchSockets.byId[id]);
    delete LatchSockets.byId[id];
  },
};

autoAddDeps(LatchSocketLibrary, "$LatchSockets");
mergeInto(LibraryManager.library, LatchSocketLibrary);
