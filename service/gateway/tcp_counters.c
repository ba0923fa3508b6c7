/* Reads a socket's counters. It is a file apart, since libc's shorter `struct tcp_info` clashes. */
#include "gateway/tcp_counters.h"

#include <linux/tcp.h>
#include <netinet/in.h>

struct tcp_counters tcp_counters_read(int descriptor) {
    struct tcp_info info = {0};
    getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return (struct tcp_counters){info.tcpi_bytes_received, info.tcpi_data_segs_in};
}
