/* A SQLite VFS over the real files that fails on demand and knows what has been synced, which a
 * kill cannot tell. Give FAULTY_DISK as store_options.file_system. For one thread at a time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define FAULTY_DISK "faulty"

/* Tests read and set these at will. A zeroed fault is off. */
struct faulty_disk {
    int64_t writes, syncs; /* So far. */
    int64_t fail_at;       /* The write or sync that brings writes + syncs to this fails, once. */
    int64_t die_at;        /* That one fails, and so does every change after it. */
    int64_t capacity;      /* The files together cannot grow beyond this many bytes. */
    int faults;            /* How many have struck. */
};

/* Registers the VFS if need be, and forgets all files and faults. Nothing may be open on it. */
struct faulty_disk *faulty_disk_reset(void);

/* Makes every change fail from now on, so that closing a store saves nothing more. */
void faulty_disk_cut_power(void);
/* Once all is closed: puts each file back as it was last synced, and resets. With a seed other
 * than 0, a random part of the unsynced writes survives, some of them torn. */
void faulty_disk_restore_power(uint64_t seed);
