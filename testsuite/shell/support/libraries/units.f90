subroutine use_library (u, n) bind (c)
  integer, value :: n
  double precision :: u(n)

  open (10, file='data', position='append')
  write (10, *) u(n / 2 + 2)
  close (10)
  call random_number (u)
  read (*, *) u(n)
  print *, 'read', u(n)
  call execute_command_line ('echo child >> data')
end subroutine
