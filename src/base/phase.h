// The stages of one request on the wire, in order.
#pragma once

typedef enum { PHASE_DNS, PHASE_CONNECT, PHASE_TLS, PHASE_WAIT, PHASE_DOWNLOAD, PHASE_COUNT } Phase;
