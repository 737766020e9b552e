// The files here take the place of those that primtune generates for rocPRIM, since none are shipped.
#pragma once

#define PRIMTUNE_ROWS_DIGEST "0"
#define PRIMTUNE_CONFIRMED_ON(VERSION) 1
