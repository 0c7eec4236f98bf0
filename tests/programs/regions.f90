! Module procedures of one name, and an external routine, each with an OpenMP region.
module fluid
contains
  subroutine step(values)
    real(8) :: values(:)
    !$omp parallel do
    do i = 1, size(values)
      values(i) = values(i) + 1
    end do
  end subroutine
end module

module solid
contains
  subroutine step(values)
    real(8) :: values(:)
    !$omp parallel do
    do i = 1, size(values)
      values(i) = values(i) * 3
    end do
  end subroutine
end module

subroutine norm(values, n, total)
  real(8) :: values(n), total
  !$omp parallel do reduction(+:total)
  do i = 1, n
    total = total + values(i)**2
  end do
end subroutine

program regions
  use fluid, only: flow => step
  use solid, only: bend => step
  real(8) :: values(1000) = 1, total = 0
  call flow(values)
  call bend(values)
  call norm(values, 1000, total)
  print *, total
end program
