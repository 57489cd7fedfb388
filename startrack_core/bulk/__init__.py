"""Rating and ranking more reviews than fit in memory, batch by batch, on this computer or on a cluster."""
